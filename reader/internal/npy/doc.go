// Package npy reads NumPy's .npy and .npz files. [ReadHeader] also serves arrays that are not volumes, such as seeds.
package npy

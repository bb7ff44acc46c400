// Package metaimage reads ITK's MetaImage files, with the data attached (.mha) or detached (.mhd).
package metaimage

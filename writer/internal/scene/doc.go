// Package scene holds what a picture and a page have in common.
package scene

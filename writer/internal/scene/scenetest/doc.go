// Package scenetest makes lines and meshes for the tests of pictures and pages.
package scenetest

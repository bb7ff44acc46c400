// Package inforecord says as JSON what a volume holds, for "info -json" and the C ABI.
package inforecord

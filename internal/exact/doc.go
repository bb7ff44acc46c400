// Package exact is vector arithmetic that gives the same bits on every processor.
//
// The methods of r3.Vector do not: on arm64 the compiler fuses a product and a sum unless the
// product is converted explicitly. Whatever reaches a result uses these functions instead.
package exact

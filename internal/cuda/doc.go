// Package cuda is the little of CUDA that flowtrace needs, behind interfaces, so that the code above it
// builds without the tag cuda and can be tested against an emulation on the host.
//
// With the tag, devices, modules, memory, streams and events go through gorgonia.org/cu, and pinned
// memory through the runtime API. Both use the device's primary context.
// The driver is loaded when it is first wanted, so the same binary runs on a machine that has none.
package cuda

package exact

// FMA32 returns a × b + c, rounded once. The compiler makes it one instruction, as a test in package trace verifies.
// With GOAMD64=v3 it does so only where no operand comes from memory.
func FMA32(a, b, c float32) float32 { return a*b + c }

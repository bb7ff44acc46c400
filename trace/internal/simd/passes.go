package simd

// passes are one path's functions in assembly. Their declarations say what each does.
type passes struct {
	generated [generatedPasses]func(b *block)

	lookUp               func(b *block)
	findLanding, foresee func(b *block, move *vector)
	locate               func(b *block, offset *vector, settled bool)
	fetch, fetchRestored func(b *block, to *trilinear, nodes uintptr)
	blend                func(b *block, to *vector, from *trilinear, nodes uintptr, ahead *intRow, lanes laneSet)
	differences          func(b *block, to *[3]vector, from *trilinear)
	putRecords           func(b *block, lanes laneSet, tape uintptr, room int)
	prefetchLine         func(b *block, line uintptr)
}

package simd

// passes are one path's functions in assembly. Their declarations say what each does.
type passes struct {
	name string

	survey, plan, land, foresee, rules, measure, judge, world func(b *block)

	locate               func(b *block, move *vector, shares *row, factor float32, settled bool)
	fetch, fetchRestored func(b *block, to *corners, nodes uintptr)
	blend                func(b *block, to *vector, from *corners, scale *[3]float32, nodes uintptr, ahead *intRow, lanes laneSet)
	prefetchLine         func(b *block, line uintptr)
	keepPoints           func(b *block, lanes laneSet, tape uintptr, room int, every int32)
	slope                func(b *block, k *slope, time float32, speeds bool)
	weigh                func(b *block, to, first *vector, shares *row, factor float32)
	combine              func(b *block, to, first *vector, shares *row, weights *float32, count int)
	commit               func(b *block, moved, judged laneSet)
	commitSums           func(b *block, moved laneSet)
}

package simd

// passes are one path's functions in assembly. Their declarations say what each does.
type passes struct {
	name string

	survey, plan, land, rules, measure, judge, world func(b *block)

	locate        func(b *block, move *vector, shares *row, factor float32)
	blend         func(b *block, to *vector, nodes uintptr, scale *[3]float32, prefetch uintptr)
	blendRestored func(b *block, to *vector, nodes uintptr)
	mend          func(b *block, to *vector, nodes uintptr, scale *[3]float32, lanes laneSet, restores bool)
	slope         func(b *block, k *slope, time float32, speeds bool)
	weigh         func(b *block, to, first *vector, shares *row, factor float32)
	combine       func(b *block, to, first *vector, shares *row, weights *float32, count int)
	commit        func(b *block, moved, judged laneSet)
	commitSums    func(b *block, moved laneSet)
}

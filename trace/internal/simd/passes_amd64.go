package simd

import "golang.org/x/sys/cpu"

// available returns the paths that the processor and the system support, with the fastest last.
func available() []*passes {
	switch x86 := &cpu.X86; {
	case !x86.HasAVX2 || !x86.HasBMI1 || !x86.HasBMI2 || !x86.HasPOPCNT:
		return nil
	case !x86.HasAVX512F || !x86.HasAVX512DQ || !x86.HasAVX512VL:
		return []*passes{&avx2}
	}
	return []*passes{&avx2, &avx512}
}

var avx2 = passes{
	name: "avx2",

	survey: surveyAVX2, plan: planAVX2, locate: locateAVX2, fetch: fetchAVX2, fetchRestored: fetchRestoredAVX2,
	keepPoints: keepPointsAVX2, foresee: foreseeAVX2, blend: blendAVX2,

	slope: slopeAVX2, weigh: weighAVX2, combine: combineAVX2, land: landAVX2, rules: rulesAVX2,
	measure: measureAVX2, judge: judgeAVX2, commit: commitAVX2, commitSums: commitSumsAVX2, world: worldAVX2, prefetchLine: prefetchLineAVX2,
}

var avx512 = passes{
	name: "avx512",

	survey: surveyAVX512, plan: planAVX512, locate: locateAVX512, fetch: fetchAVX512, fetchRestored: fetchRestoredAVX512,
	keepPoints: keepPointsAVX512, foresee: foreseeAVX512, blend: blendAVX512,

	slope: slopeAVX512, weigh: weighAVX512, combine: combineAVX512, land: landAVX512, rules: rulesAVX512,
	measure: measureAVX512, judge: judgeAVX512, commit: commitAVX512, commitSums: commitSumsAVX512, world: worldAVX512, prefetchLine: prefetchLineAVX512,
}

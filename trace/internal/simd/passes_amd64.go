package simd

import "github.com/flowtrace/flowtrace/internal/system/processor"

var paths = map[string]*passes{
	processor.AVX2: {
		generated: generatedAVX2, lookUp: lookUpAVX2, findLanding: landAVX2, foresee: foreseeAVX2,
		locate: locateAVX2, fetch: fetchAVX2, fetchRestored: fetchRestoredAVX2, blend: blendAVX2,
		differences: differencesAVX2, putRecords: keepAVX2, prefetchLine: prefetchLineAVX2,
	},
	processor.AVX512: {
		generated: generatedAVX512, lookUp: lookUpAVX512, findLanding: landAVX512, foresee: foreseeAVX512,
		locate: locateAVX512, fetch: fetchAVX512, fetchRestored: fetchRestoredAVX512, blend: blendAVX512,
		differences: differencesAVX512, putRecords: keepAVX512, prefetchLine: prefetchLineAVX512,
	},
}

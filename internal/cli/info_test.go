package cli

import (
	"encoding/json"
	"regexp"
	"testing"

	"github.com/flowtrace/flowtrace/internal/dev/testlines"
	"github.com/flowtrace/flowtrace/internal/inforecord"
	"github.com/flowtrace/flowtrace/reader"
)

func TestInfoSaysWhatACurvedGridIs(t *testing.T) {
	grids := testlines.CurvedGrids()
	period := testlines.Wedge()
	period.Axes[1].Periodic = true
	grids["period"] = period
	for name, patterns := range map[string][]string{
		"shell": {
			`nodes, spherical \(r, θ, φ\)`, `(?m)^x +r = 1 to 3, spacing 0.5$`,
			`wraps +the grid's z axis, since it is a whole`,
			`"coords":"spherical","wraps":\["z"\]`,
		},
		"wedge":  {`cylindrical \(R, φ, Z\)`, `(?m)^y +φ = 0 to 1.5708`, `"coords":"cylindrical","cells"`},
		"period": {`wraps +the grid's y axis, since the field repeats`},
		"ring": {
			`nodes, curvilinear;.*\nbounds +x -3 to 3, y -3 to 3, z 0 to 2\nwraps +the grid's y axis`,
			`"spacing":\[null,null,null\],"coords":"cartesian","curvilinear":true,"wraps":\["y"\]`,
		},
		"map": {
			`curvilinear, lon/lat;.*\nz +0, flat\nbounds +longitude 170 to 194, latitude 40 to 54`,
			`"coords":"lonlat","curvilinear":true,"cells"`,
		},
	} {
		info := reader.Info{Grid: grids[name]}
		record, err := json.Marshal(inforecord.New(info))
		if err != nil {
			t.Fatal(err)
		}
		for _, pattern := range patterns {
			if text := infoText(info) + string(record); !regexp.MustCompile(pattern).MatchString(text) {
				t.Errorf("%s lacks %s in\n%s", name, pattern, text)
			}
		}
	}
}

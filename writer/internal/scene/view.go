package scene

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A View is the direction from which the domain is seen, in degrees.
type View struct {
	// Azimuth is where the eye is, from +x towards +y.
	Azimuth float64 `json:"azimuth"`
	// Elevation is the eye's height above the xy plane.
	Elevation float64 `json:"elevation"`
	// Parallel turns perspective off, so that positions can be read from the axes.
	Parallel bool `json:"parallel"`
}

var namedViews = map[string]View{
	"x": {0, 0, true}, "-x": {180, 0, true},
	"y": {-90, 0, true}, "-y": {-90, 0, true}, "+y": {90, 0, true},
	"z": {-90, 90, true}, "-z": {-90, -90, true},
	"iso": {-45, 35.264, true},
}

// ParseView reads a view's name or "azimuth,elevation". It returns nil for "", which leaves the choice to the Frame.
func ParseView(text string) (*View, error) {
	name := strings.ToLower(strings.TrimSpace(text))
	if name == "" {
		return nil, nil
	}
	if view, ok := namedViews[name]; ok {
		return &view, nil
	}
	if view, ok := namedViews[strings.TrimPrefix(name, "+")]; ok {
		return &view, nil
	}
	first, second, _ := strings.Cut(name, ",")
	azimuth, errAzimuth := strconv.ParseFloat(strings.TrimSpace(first), 64)
	elevation, errElevation := strconv.ParseFloat(strings.TrimSpace(second), 64)
	if errAzimuth != nil || errElevation != nil {
		return nil, fmt.Errorf("the view %q is neither x, y, z, -x, +y, -z, iso nor AZIMUTH,ELEVATION in degrees", text)
	}
	if !(math.Abs(azimuth) <= 360 && math.Abs(elevation) <= 90) {
		return nil, fmt.Errorf("the view %q needs an azimuth from -360 to 360 and an elevation from -90 to 90", text)
	}
	return &View{Azimuth: azimuth, Elevation: elevation}, nil
}

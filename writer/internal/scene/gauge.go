package scene

// A Gauge is what it takes to read an axis and to make its ticks, for a range that is not known yet.
type Gauge struct {
	// Name is empty for an axis that has no ruler.
	Name string `json:"name"`
	Unit string `json:"unit"`
	// Remark follows the unit in a title.
	Remark  string `json:"remark"`
	Degrees bool   `json:"degrees"`
	// Compass has the letters of the negative and the positive side, for degrees that have such.
	Compass string `json:"compass"`
	// The coordinate at x in the scene is Center + x/Scale, in the Unit.
	Center float64 `json:"center"`
	Scale  float64 `json:"scale"`
}

// Gauge returns that of the axis.
func (a *Axis) Gauge() Gauge {
	m := a.Measure()
	return Gauge{
		Name: m.Name, Unit: m.Unit, Remark: a.remark(), Degrees: a.degrees, Compass: a.compass,
		Center: a.Range.Center() / m.Size, Scale: a.Scale * m.Size,
	}
}

// A Polar turns the coordinates of a map that is seen from above its pole into longitudes and latitudes.
// Those are Pole × (atan2(y, x) − Turn) and Pole × (π/2 − 2 atan √(x² + y²)), in radians.
type Polar struct {
	Pole float64 `json:"pole"`
	Turn float64 `json:"turn"`
}

// Polar returns nil, unless the frame is such a map.
func (f *Frame) Polar() *Polar {
	if f.azimuthal == nil {
		return nil
	}
	return &Polar{Pole: f.azimuthal.pole, Turn: f.azimuthal.turn}
}

"""Record where Parcels takes drifters on the coast of coast_test.go, whose formulas these repeat.

python parcels_coast.py > parcels_coast.txt
"""

from importlib.metadata import version

import numpy as np
import parcels
from numpy.typing import NDArray

STEP, DURATION = 600.0, 2 * 86400.0
# Parcels' degree is 60 nautical miles, and ours is that of a sphere of 6371 km.
TO_PARCELS = 1852 * 60 / (6371e3 * np.pi / 180)

LON, LAT, TIMES = np.arange(49) / 16, 40 + np.arange(25) / 16, np.array([0, DURATION])
t, y, x = np.meshgrid(TIMES / DURATION, LAT - 40, LON, indexing="ij")
land = (y < 0.3 + 0.15 * np.sin(5 * x)) | (np.hypot(x - 1.3, y - 0.8) < 0.14)
u = np.where(land, 0, 0.3 + 0.1 * np.cos(4 * y + t))
v = np.where(land, 0, 0.12 * np.sin(3 * x + 2 * t) - 0.02)

# No seed lies on a line of nodes, where a slipping flow jumps, and either cell may be taken.
lon, lat = (a.ravel() for a in np.meshgrid(0.213 + 0.11 * np.arange(15), 40.17 + 0.053 * np.arange(15)))
i, j = (16 * lon).astype(int), (16 * (lat - 40)).astype(int)
afloat = ~(land[0, j, i] & land[0, j, i + 1] & land[0, j + 1, i] & land[0, j + 1, i + 1])
lon, lat = lon[afloat], lat[afloat]


def ends(method: str) -> list[NDArray[np.float64]]:
    data, axes = {"U": u * TO_PARCELS, "V": v * TO_PARCELS}, {"lon": LON, "lat": LAT, "time": TIMES}
    fields = parcels.FieldSet.from_data(data, axes, mesh="spherical", interp_method=method)
    drifters = parcels.ParticleSet(fields, parcels.JITParticle, lon=lon, lat=lat, time=0, lonlatdepth_dtype=np.float64)
    drifters.execute(parcels.AdvectionRK4, runtime=DURATION, dt=STEP, verbose_progress=False)
    assert np.all(drifters.time_nextloop == DURATION)
    return [drifters.lon_nextloop, drifters.lat_nextloop]  # lon and lat lag by a step


parcels.logger.setLevel("ERROR")
print(f"# Parcels {version('parcels')}, by parcels_coast.py: the seed, its end with linear, and with freeslip")
for row in zip(lon, lat, *ends("linear"), *ends("freeslip"), strict=True):
    print(*(f"{number:.7f}" for number in row))

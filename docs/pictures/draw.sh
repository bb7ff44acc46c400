#!/bin/bash
# Draws the pictures of the manual again: draw.sh FLOWTRACE WCOFS_subset.nc. docs/ocean.md says where that file is from.
set -euo pipefail
flowtrace=$(realpath "$1") ocean=$(realpath "$2") here=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

for volume in tornado.vti double-gyre.pvd charges.vti corona.npz tokamak.npz; do
  "$flowtrace" gen "${volume%.*}" -o "$volume"
done

"$flowtrace" -seeds sphere:0.15,0,-0.5:0.13:70 -direction both -max-length 12 \
  -size 760x648 -o "$here/tornado.png" tornado.vti
"$flowtrace" -seeds even:0.04 -time 2.5 -size 760x420 -o "$here/gyre.png" double-gyre.pvd
"$flowtrace" ftle -pathlines -max-time 15 -grid 601,301,1 -size 760x420 -o "$here/ftle.png" double-gyre.pvd
"$flowtrace" map -grid 560,560,1:-2.25,-2.25,0:2.25,2.25,0 -size 760x648 -o "$here/charges.png" charges.vti
"$flowtrace" -seeds line:3.02,0,0:3.8,0,0:72 -section phi=0 -crossings 1500 \
  -size 760x648 -o "$here/tokamak.png" tokamak.npz
"$flowtrace" -seeds grid:1,12,24:1,0.13,0:1,3.01,6.02 -direction both -color velocity.r \
  -size 760x648 -o "$here/corona.png" corona.npz
"$flowtrace" -seeds even:6km -size 760x648 -o "$here/currents.png" "$ocean"
"$flowtrace" -seeds sphere:-124.6,45.2,0:5km:2000 -max-time 6d -diffusivity 20 \
  -size 760x648 -density "$here/spill.png" "$ocean"

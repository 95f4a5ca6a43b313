description: The slicer's walls follow the funnel.
extends: fixtures/chain/live.yaml
slice:
  stl: fixtures/slice/funnel.stl
  toolpath: {extends: fixtures/chain/slicer.yaml}
  checks: {layer_count: 20, follows_mesh: {bead_width: 6, within: 0.05}}

description: The post-processor adds the hopper's commands, and changes nothing else.
extends: fixtures/chain/live.yaml
slice:
  toolpath: {extends: fixtures/chain/post.yaml}
  reference: {extends: fixtures/chain/slicer.yaml, compare: moves, ignore: ["HOPPER_*"]}

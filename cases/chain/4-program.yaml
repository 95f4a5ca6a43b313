description: The robot's program lays the beads of the job.
extends: fixtures/chain/live.yaml
slice:
  toolpath: {extends: fixtures/chain/program.yaml}
  reference: {extends: fixtures/chain/post.yaml, compare: beads}

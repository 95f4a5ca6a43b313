description: The hopper is refilled for each of the 20 layers, and the dryer is stopped.
extends: fixtures/chain/live.yaml
output:
  of: {extends: fixtures/chain/post.yaml}
  format: text
  checks:
    values:
      '^HOPPER_REFILL LAYER=(\d+)': {min: 1, max: 20, count: 20}
      '^HOPPER_DRYER ON=(\d)': 0

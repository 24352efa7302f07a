viz:
  enabled: true

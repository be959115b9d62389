date: "2027-01-04T06:22:43.817Z"
branch: main
commit: 0829b82f38f97f05f38fa484315b91db3c8b4e71
findings_critical: 1
findings_high: 3
findings_medium: 3
findings_retained: 7
findings_auto_fixed: 0
scan_types:
- StaticPatternScan
- GitHistoryScan
- DependencyAudit
new_since_last: 0
resolved_since_last: 0
top_categories:
- config
- dependencies
- injection
- secrets
cost_usd: 0.0
checks:
- secrets
- patterns
- flows
- history
- dependencies
fingerprints:
  secrets:
  - 12fca1ae18538e75-505230454716
  patterns:
  - 7d3194da50d15e05-548176105643
  - dab08c868b34a1ee-588479394434
  flows:
  - 4b603665c8d9c67c-465316112507
  - a14f5f0038bffa3b-426456193903
  history: []
  dependencies:
  - 0f3712b4d6fef8d6-909231278887
  - 388abc26944d2501-909231278801

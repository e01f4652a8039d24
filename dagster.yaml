# For a bare `dagster dev` in this folder. `stockpicker dagster` keeps the same settings in the home.
telemetry:
  enabled: false
nux:
  enabled: false
# Steps log through Dagster's events, and capturing their output would swallow the progress display.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

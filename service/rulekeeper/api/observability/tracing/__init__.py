"""OpenTelemetry spans. This package is imported only when tracing is on."""

name: linkerd-jaeger
description: An OpenTelemetry collector for the proxies' spans, and Jaeger to look at them.
version: 0.1.0
labels: {linkerd.io/extension: jaeger}

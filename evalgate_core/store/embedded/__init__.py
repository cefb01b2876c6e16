"""The embedded transport: a PostgreSQL that EvalGate starts for itself."""

"""The twenty deterministic checks. No model is involved."""

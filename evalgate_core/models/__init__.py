"""The model endpoint, prices, model families and live runs."""

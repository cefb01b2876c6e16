"""Everything EvalGate does apart from drawing pages. Never imports Streamlit."""

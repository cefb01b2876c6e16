"""The LLM judge: rubrics, sampling, quote checks and calibration."""

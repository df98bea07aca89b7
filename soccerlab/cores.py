"""How many cores a call may use."""


def allowed_jobs() -> int:
    """joblib's `n_jobs`: what the user's `joblib.parallel_config` says, and otherwise -1 for all cores."""
    from joblib.parallel import get_active_backend  # Small work should not wait for this import.

    return get_active_backend()[1] or -1

"""Why a level is as it is, and how it differs from another."""

"""The charts. `hemicycle.figures` offers them to users."""

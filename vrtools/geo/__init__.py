"""Global, UTM, local and body coordinates."""

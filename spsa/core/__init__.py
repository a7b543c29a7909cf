"""What every layer needs: errors, files, shards, classes, scales and argument checks."""

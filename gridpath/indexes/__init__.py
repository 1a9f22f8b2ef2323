"""What speeds queries up and never changes a cost. Each index is whole in one module or folder; see `base.Index`."""

"""Each panel: a scene and a size in, rows out. Only visible rows are ever formatted."""

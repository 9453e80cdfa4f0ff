"""Many variants of one scene, on this machine or on a Dask cluster."""

"""The same shard functions on a Dask cluster. Dask is imported only when it is asked for."""

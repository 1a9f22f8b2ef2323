cost_table=None

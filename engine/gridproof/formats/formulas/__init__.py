"""Systems as files: DIMACS, KNF and OPB, and a JSON form that keeps names."""

"""Growth, inflation and policy rates for a live source, from the World Bank and the BIS."""

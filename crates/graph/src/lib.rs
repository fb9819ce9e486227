//! AND/OR graphs and their parse trees.

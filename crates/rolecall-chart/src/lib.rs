//! Dynamic programs over plain score slices. Internal to rolecall: no stable interface.

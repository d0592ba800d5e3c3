mod cases;
mod corpora;
mod folder;
mod labeling;
mod outputs;
mod resume;
mod server;
<<<<<<< HEAD
mod statements;
=======
mod tables;
>>>>>>> a7539f1 (Test tables, stored records, CoNLL-U and the checks on outputs)
mod training;

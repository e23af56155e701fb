INSERT INTO precedents BY NAME FROM _lexstore.read_precedents;

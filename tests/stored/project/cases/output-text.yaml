output: {of: fixtures/log.txt, ignore: took}

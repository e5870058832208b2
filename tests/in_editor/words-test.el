;;; words-test.el --- The tests of words.caret, under ERT  -*- lexical-binding: t -*-

(require 'caret-ert)
(caret-ert-deftests "words.caret")

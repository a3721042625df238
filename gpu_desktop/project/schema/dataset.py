"""The stored form of a table, and of what the user has said about it."""

from gpu_desktop.dataset.additions import Derived, Join, Layer
from gpu_desktop.dataset.dataset import Dataset
from gpu_desktop.dataset.sources import ColumnValues, IdList, Locations, LostRecords, Origin, PickedRows, WholeRows
from gpu_desktop.dataset.stacking import Stack
from gpu_desktop.geo.georeference import Georeference, Grid
from gpu_desktop.tables.columns.spec import Answer, ColumnSpec, Question
from gpu_desktop.tables.options import Note, Reading, ReadOptions, SkippedRow
from gpu_desktop.tables.table import Table, TextColumn

FIELDS: dict[type, str] = {
    Table: "name columns path reading",
    TextColumn: "name codes texts",
    Reading: "format options sheets skipped skipped_count notes declared sha256 georeference",
    ReadOptions: "encoding separator quotes sheet header_row first_row footer_rows keep_rows decimal date_order",
    SkippedRow: "line text reason",
    Georeference: "x y crs grid shape",
    Grid: "width height transform",
    Note: "code message warning",
    Dataset: "table columns positives label_is_truth twins_are_known:duplicates_are_known "
    "searched traits crs stack additions added_notes",
    ColumnSpec: "name kind role missing separator decimal unit date_order question learned",
    Question: "code text answers",
    Answer: "value label",
    ColumnValues: "column positive negative",
    IdList: "ids negative column path origin",
    WholeRows: "table origin is_complete",
    Locations: "table origin",
    PickedRows: "rows negative lost",
    LostRecords: "cells positive counters",
    Origin: "sheet where rows sha256 notes",
    Stack: "tables merges_repeats merged_rows",
    Join: "table specs on key taken summary",
    Layer: "path sheet taken sha256",
    Derived: "name formula",
}
SOURCE_TAGS = {
    ColumnValues: "column-values",
    IdList: "id-list",
    WholeRows: "whole-rows",
    Locations: "locations",
    PickedRows: "picked-rows",
}
ADDITION_TAGS = {Join: "join", Layer: "layer", Derived: "derived"}

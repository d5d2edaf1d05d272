//! What machine IR needs to know of an instruction, beyond what the assembler says.
//!
//! llc verifies the machine IR that it reads, so a wrong name, count of results or missing register stops the audit.

use std::sync::LazyLock;

use regex_lite::Regex;

/// From the name of an encoding to the name that LLVM's passes know. Each row applies in turn.
const RENAMINGS: &[(&str, &str)] = &[
    ("_gfx940_acd$", "_e64"),
    ("_gfx940_vcd$", "_vgprcd_e64"),
    ("^(V_DUAL_.*_gfx1.)$", "${1}_vi"),
    ("_(vi|gfx9|gfx90a|gfx940|gfx11|gfx12)$", ""),
    ("^(V_CMPX_.*)_(e32|e64)$", "${1}_nosdst_${2}"),
    ("_dpp8$", "_dpp"),
    // Some encodings have their new name in front of the old one.
    (r"^V_\w+\dV_", "V_"),
    ("^V_(DUAL_)?(ADD|SUB|SUBREV)_NC_", "V_${1}${2}_"),
    ("^V_ADD(_CO_CI|C_CO)_", "V_ADDC_"),
    ("^V_SUB(_CO_CI|B_CO)_", "V_SUBB_"),
    ("^V_SUB(REV_CO_CI|BREV_CO)_", "V_SUBBREV_"),
    ("^V_CLS_I32", "V_FFBH_I32"),
    ("^V_CLZ_I32_U32", "V_FFBH_U32"),
    ("^V_CTZ_I32_B32", "V_FFBL_B32"),
    ("^V_CMP(X?)_T_F", "V_CMP${1}_TRU_F"),
    ("^V_CVT_FLOOR_", "V_CVT_FLR_"),
    ("^V_CVT_NEAREST_", "V_CVT_RPI_"),
    ("^V_CVT_PK_(NORM|RTZ)_", "V_CVT_PK${1}_"),
    ("^V_DOT2ACC_", "V_DOT2C_"),
    ("^(V_[A-Z]+)_DX9_ZERO_", "${1}_LEGACY_"),
    ("^V_MAD_CO_", "V_MAD_"),
    ("^(V_[A-Z0-9_]+)_NUM_F(16|32)", "${1}_F${2}"),
    ("^(V_(ADD|MUL)_F64|V_LSHLREV_B64)_e32", "${1}_pseudo_e32"),
    ("^(V_(READ|WRITE|READFIRST)LANE_B32)_e..", "${1}"),
    ("^S_LOAD_B32", "S_LOAD_DWORD"),
    ("^S_LOAD_B64", "S_LOAD_DWORDX2"),
    ("^S_LOAD_B96", "S_LOAD_DWORDX3"),
    ("^S_LOAD_B128", "S_LOAD_DWORDX4"),
    ("^S_LOAD_B256", "S_LOAD_DWORDX8"),
    ("^S_LOAD_B512", "S_LOAD_DWORDX16"),
    ("_alt$|_VE$", ""),
    ("^(BUFFER_.*)_VBUFFER", "${1}"),
    ("^S_SWAPPC_B64", "SI_CALL"),
];

/// A vector instruction's name ends in the size of its encoding, unless it matches this.
const COMPLETE: &str = "^[^V]|_(e32|e64|dpp|sdwa)|^V_(DUAL|PK_|DOT[248]_[FIU]32|(FMA|MAD)(_MIX|AK|MK)|WMMA|SWAP|.*LANE_B32|\
                        PERMLANE64|ACCVGPR_MOV)";

/// The number of results, from the first row that matches. Any other instruction has one.
const RESULTS: &[(&str, usize)] = &[
    ("_RTN|^DS_(READ|B?PERMUTE|SWIZZLE|APPEND|CONSUME)|^S_BARRIER_STATE", 1),
    ("^DS_|_STORE_|_ATOMIC_|^(BUFFER|GLOBAL)_(GL._INV|INV|WB)|^V_NOP|^V_CMPX?_.*_e32|^V_CMPX_.*nosdst", 0),
    (
        "^S_(CMP|BITCMP|SET|C?BRANCH|WAIT|NOP|END|CODE_END|CLAUSE|DELAY|BARRIER|SLEEP|SENDMSG|TRAP|DENORM|ROUND|INST_)",
        0,
    ),
    ("^V_(DUAL|SWAP|DIV_SCALE|MAD_[IU]64|PERMLANE.._SWAP)|^V_((ADD|SUB|SUBREV)_CO|ADDC|SUBB|SUBBREV)_U32_e64", 2),
];

/// Implicit operands, from every row that matches. Those of SCC, M0 and the mode may be more than the instruction has:
/// the passes look at them only for instructions that do.
const IMPLICIT: &[(&str, &str)] = &[
    ("^S_([^L]|L[^O])", "implicit-def $scc, implicit $scc"),
    ("^V_|^S_(SETREG|GETREG|DENORM|ROUND|CVT|CEIL|FLOOR|TRUNC|RNDNE)|^S_.*_F(16|32)", "implicit $mode"),
    ("^S_(SETREG|DENORM|ROUND)", "implicit-def $mode"),
    ("^(V|DS|GLOBAL|FLAT|SCRATCH|BUFFER)_|^S_(CBRANCH_EXEC|SENDMSG)|SAVEEXEC|WREXEC", "implicit $exec"),
    ("^V_CMPX|SAVEEXEC|WREXEC", "implicit-def $exec"),
    ("^DS_|^S_SENDMSG|MOVREL", "implicit $m0"),
    ("^(FLAT|SCRATCH)_", "implicit $flat_scr"),
    ("^S_CBRANCH_VCC|^V_DIV_FMAS|^V_DUAL.*CNDMASK", "implicit $vcc"),
    ("^V_(CNDMASK_B..|(ADDC|SUBB|SUBBREV)_U32)(_t16|_fake16)?_(e32|dpp|sdwa)", "implicit $vcc"),
    ("^V_CMP_.*_e32|^V_((ADD|SUB|SUBREV)_CO|ADDC|SUBB|SUBBREV)_U32_(e32|dpp|sdwa)", "implicit-def $vcc"),
];

fn compiled<T: Copy>(rows: &[(&str, T)]) -> Vec<(Regex, T)> {
    rows.iter().map(|&(pattern, value)| (Regex::new(pattern).expect("the tables hold valid patterns"), value)).collect()
}

struct Tables {
    renamings: Vec<(Regex, &'static str)>,
    complete: Vec<(Regex, ())>,
    results: Vec<(Regex, usize)>,
    implicit: Vec<(Regex, &'static str)>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables {
    renamings: compiled(RENAMINGS),
    complete: compiled(&[(COMPLETE, ())]),
    results: compiled(RESULTS),
    implicit: compiled(IMPLICIT),
});

pub struct Opcode {
    pub name: String,
    pub results: usize,
    pub implicit: Vec<&'static str>,
}

impl Opcode {
    pub fn of(encoding: &str) -> Opcode {
        let mut name = encoding.to_owned();
        for (pattern, replacement) in &TABLES.renamings {
            name = pattern.replace(&name, *replacement).into_owned();
        }
        if matching(&TABLES.complete, &name).next().is_none() {
            name += "_e64";
        }
        let results = matching(&TABLES.results, &name).next().unwrap_or(1);
        Opcode { results, implicit: matching(&TABLES.implicit, &name).collect(), name }
    }
}

fn matching<T: Copy>(rows: &[(Regex, T)], name: &str) -> impl Iterator<Item = T> {
    rows.iter().filter(move |row| row.0.is_match(name)).map(|row| row.1)
}

//! Names for generated boards, in English and Chinese.

use std::collections::HashMap;

/// Each word is written the same in simplified and traditional Chinese.
const FIRST: [(&str, &str); 24] = [
    ("White", "白"),
    ("Black", "黑"),
    ("Green", "青"),
    ("Purple", "紫"),
    ("Golden", "金"),
    ("Jade", "玉"),
    ("Spring", "春"),
    ("Summer", "夏"),
    ("Autumn", "秋"),
    ("Winter", "冬"),
    ("North", "北"),
    ("South", "南"),
    ("West", "西"),
    ("Pine", "松"),
    ("Bamboo", "竹"),
    ("Plum", "梅"),
    ("Willow", "柳"),
    ("Lotus", "荷"),
    ("Moon", "月"),
    ("Star", "星"),
    ("Snow", "雪"),
    ("Stone", "石"),
    ("Tiger", "虎"),
    ("Deer", "鹿"),
];
const SECOND: [(&str, &str); 24] = [
    ("Mountain", "山"),
    ("River", "江"),
    ("Lake", "湖"),
    ("Valley", "谷"),
    ("Forest", "林"),
    ("Ferry", "渡"),
    ("Pavilion", "亭"),
    ("Tower", "塔"),
    ("City", "城"),
    ("Village", "村"),
    ("Road", "道"),
    ("Lane", "巷"),
    ("Court", "院"),
    ("Hall", "堂"),
    ("Temple", "寺"),
    ("Slope", "坡"),
    ("Peak", "峰"),
    ("Cliff", "崖"),
    ("Cave", "洞"),
    ("Well", "井"),
    ("Pond", "池"),
    ("Brook", "溪"),
    ("Harbour", "港"),
    ("Stockade", "寨"),
];

/// Gives each board a name that it has given no other.
#[derive(Default)]
pub struct Namer {
    uses: HashMap<usize, usize>,
}

impl Namer {
    /// Returns the English and the Chinese name. Once every pair of words is used, they get numbers.
    pub fn name(&mut self, chance: u64) -> [String; 2] {
        let pairs = FIRST.len() * SECOND.len();
        let start = (chance % pairs as u64) as usize;
        let free = (start..pairs).chain(0..start).find(|pair| !self.uses.contains_key(pair));
        let pair = free.unwrap_or(start);
        let uses = *self.uses.entry(pair).and_modify(|uses| *uses += 1).or_insert(1);
        let (first, second) = (FIRST[pair / SECOND.len()], SECOND[pair % SECOND.len()]);
        let number = if uses > 1 { format!(" {uses}") } else { String::new() };
        [format!("{} {}{number}", first.0, second.0), format!("{}{}{number}", first.1, second.1)]
    }
}
